name: released
suffixes: [.ll, .mir, .mlir, .test]
excludes: [drafts]
llvm: embedded
targets:
  RV32: -mtriple=riscv32
  RV64: [-mtriple=riscv64]
features: [declared]
probes:
  probed:
    run: opt --version
    hint: Install opt.
substitutions:
  "%greet": echo hello
environment:
  COLOUR: green
timeout: 120
warm: [mlir-opt]
lint-ignore: [unused-prefix]
