name: released
suffixes: [.ll, .mlir, .c, .s]
targets:
  VEGA: -mtriple=amdgcn -mcpu=gfx900
