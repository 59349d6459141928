  .globl main // error: expected a declaration // note: looks like assembly
