suffixes: [.ll]
