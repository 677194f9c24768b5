"""A kind for a made-up language of `dish NAME` ... `serve`, in which `--` starts a comment."""

import re

from litcheck_harness.reading.language import Extent
from litcheck_update.generators.generator import CheckGenerator
from litcheck_update.generators.layout import Layout, Site
from litcheck_update.generators.task import Function
from litcheck_update.kinds.kind import Kind

DISH = re.compile(r"^dish (\w+)\n((?:.*\n)*?)serve\n", re.MULTILINE)


class RecipeGenerator(CheckGenerator):
    def split(self, run):
        found = DISH.finditer(run.output)
        return [Function(dish[1], (*self.literals.escape(dish[2]).splitlines(), "serve")) for dish in found]

    def place(self):
        layout = Layout()
        for line in self.task.source.lines:
            if line.startswith("dish "):
                layout.sites.append(Site(line.split()[1], len(layout.lines), self.options))
            if not self.own.read(line):
                layout.lines.append(line)
        return layout

    def generate(self, choice, site):
        lead = f"{self.leader} {choice.prefix}"
        return [f"{lead}-LABEL: dish {site.name}", *(f"{lead}-NEXT: {line}" for line in choice.function.body)]


class Recipe(Kind):
    name = "recipe"
    generator = "litcheck update --kind=recipe"
    generator_type = RecipeGenerator

    def recognises(self, output):
        return DISH.search(output) is not None

    def find_functions(self, text, defined):
        return [Extent(dish[1], dish.start(), dish.start(2), dish.end(2), dish.end()) for dish in DISH.finditer(text)]

    def comment_leader(self, path, lines):
        return "--"


KIND = Recipe()
