#include <stdio.h>

int global = 5;

int main(void) {
    long sum = 40, high, low;
    asm("addq %[more], %[sum]" : [sum] "+r"(sum) : [more] "ri"(2L));
    asm("mulq %3" : "=a"(low), "=d"(high) : "0"(1L << 62), "rm"(13L) : "cc");
    int local = 1;
    asm volatile("incl %0; addl $2, %1" : "+m"(local), "+m"(global));
    char byte;
    asm("movb %h1, %0" : "=Q"(byte) : "Q"(0x1234));
    double root;
    asm("sqrtsd %1, %0" : "=x"(root) : "x"(49.0));
    long double whole;
    asm("frndint" : "=t"(whole) : "0"(2.75L));
    register long pinned asm("r12") = 9;
    asm volatile("1: shlq $1, %%r12; movl $0, %%ebx; jmp skip%=; ud2; skip%=:" : "+r"(pinned) : : "rbx");
    printf("%ld %ld %lx %d %d %x %g %Lg %ld\n", sum, high, low, local, global, byte, root, whole, pinned);

    int equal, five, either, constant;
    _Bool below;
    asm("cmpl $3, %2" : "=@ccz"(equal), "=@ccb"(below) : "r"(local) : "mm0");
    asm("movd %1, %0" : "=r"(five) : "x"(5));
    asm("movl %1, %0" : "=r"(either) : "im"(local));
    asm("movl %1, %0" : "=r"(constant) : "im"(4));
    printf("%d %d %d %d %d\n", equal, below, five, either, constant);
}
