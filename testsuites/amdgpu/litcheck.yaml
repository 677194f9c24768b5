name: amdgpu
suffixes: [.ll]
llvm: embedded
targets:
  GFX7: -mtriple=amdgcn-amd-amdhsa -mcpu=hawaii
  GFX8: -mtriple=amdgcn-amd-amdhsa -mcpu=fiji
  GFX9: -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900
  # No test has a line for it yet. `litcheck update --add-target GFX10` adds them.
  GFX10: -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1010
