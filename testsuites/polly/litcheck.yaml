name: polly
suffixes: [.ll]
llvm: embedded
probes:
  polly:
    run: opt -passes='polly-custom<scops>' -disable-output /dev/null
    hint: install LLVM 22 with Polly (on Debian, llvm-22), and pass --llvm=$(llvm-config-22 --bindir)
