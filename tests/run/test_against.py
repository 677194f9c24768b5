"""RUN lines with the tools of the compiler before a change."""

from litcheck_harness.execution.against import old_tools_for, read_old_tools
from litcheck_harness.execution.executor import Mode
from litcheck_harness.execution.session import open_session
from litcheck_harness.runner.scheduler import Scheduler
from litcheck_harness.suite.options import SuiteOptions
from litcheck_harness.suite.script import read_script


def outputs_of_old_tools(test, toolbox):
    old, script = old_tools_for(test, None), read_script(test)
    transcript = old.execute(test, script, toolbox, Mode(capture=True))
    return [call.input for line in transcript.lines for call in line.checks], old.lacks(test, script)


def test_old_tools_are_reached_by_name_by_path_and_through_wrappers(write, tmp_path):
    write(
        {
            "old/bin/tool": "#!/bin/sh\necho old\n",
            "new/tool": "#!/bin/sh\necho new\n",
            "new/other": "#!/bin/sh\n",
            "wrap": '#!/bin/sh\nexec "$@"\n',
            "suite/litcheck.yaml": "against: ../old\nsearch-path: [../new]\n",
            "suite/t.test": f"""\
                RUN: tool | FileCheck %s
                RUN: {tmp_path}/new/tool | FileCheck %s
                RUN: {tmp_path}/wrap tool | FileCheck %s
                RUN: {tmp_path}/wrap {tmp_path}/new/tool | FileCheck %s
                RUN: sh -c '{tmp_path}/new/tool' | FileCheck %s
                RUN: other
                """,
        }
    )

    with open_session(SuiteOptions()) as session:
        tests = session.finder.tests_in(str(tmp_path / "suite/t.test"))
        with Scheduler(session, outputs_of_old_tools, tests, 1) as scheduler:
            ((_, result),) = scheduler.results()
    assert result == ([b"old\n"] * 5, ["other"])


def test_a_folder_with_no_programs_is_refused(tmp_path):
    assert "has no programs" in read_old_tools(str(tmp_path)).message
    assert "is no folder" in read_old_tools(str(tmp_path / "none")).message
