; RUN: opt -S -passes=rewrite-statepoints-for-gc < %s | FileCheck %s

declare void @pause()

define ptr addrspace(1) @keep(ptr addrspace(1) %object) gc "statepoint-example" {
  call void @pause()
  ret ptr addrspace(1) %object
}
