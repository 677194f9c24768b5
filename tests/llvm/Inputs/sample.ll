; A little of everything that the code generator's flags bear on.

@counter = global i32 0
@table = constant [4 x i32] [i32 1, i32 2, i32 3, i32 5]
@own = thread_local global i32 1
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 65535, ptr @start, ptr null }]

declare float @sinf(float)
declare i64 @strlen(ptr)

define void @start() {
  %value = load i32, ptr @own
  store i32 %value, ptr @counter
  ret void
}

define float @multiply_add(float %a, float %b, float %c) {
  %product = fmul float %a, %b
  %sum = fadd float %product, %c
  %same = fadd float %sum, 0.0
  %sine = tail call float @sinf(float %same)
  ret float %sine
}

define i64 @length() {
  %length = call i64 @strlen(ptr @table)
  ret i64 %length
}

define void @sines(ptr noalias %a, i64 %n) {
entry:
  %empty = icmp eq i64 %n, 0
  br i1 %empty, label %fail, label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %slot = getelementptr inbounds float, ptr %a, i64 %i
  %value = load float, ptr %slot
  %sine = call float @llvm.sin.f32(float %value)
  store float %sine, ptr %slot
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit

fail:
  call void @llvm.trap()
  unreachable

exit:
  ret void
}

define i32 @twice(i32 %x) !dbg !3 {
  %twice = add i32 %x, %x, !dbg !5
  ret i32 %twice, !dbg !5
}

!llvm.dbg.cu = !{!1}
!llvm.module.flags = !{!0}

!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C11, file: !2, emissionKind: FullDebug)
!2 = !DIFile(filename: "sample.c", directory: "/src")
!3 = distinct !DISubprogram(name: "twice", file: !2, line: 1, type: !4, spFlags: DISPFlagDefinition, unit: !1)
!4 = !DISubroutineType(types: !{})
!5 = !DILocation(line: 2, scope: !3)
