#define LAID_OUT(type, size, align, last) \
    _Static_assert(sizeof(type) == size && _Alignof(type) == align && __builtin_offsetof(type, z) == last, #type)

struct padded { char a; long b; short z; };
LAID_OUT(struct padded, 24, 8, 16);
struct straddling { char a; int b : 25; char z; };
LAID_OUT(struct straddling, 12, 4, 8);
struct sharing { char a; int b : 16; char z; };
LAID_OUT(struct sharing, 4, 4, 3);
struct unnamed { char a; long : 0; char z; };
LAID_OUT(struct unnamed, 9, 1, 8);
struct __attribute__((packed)) tight { char a; int b : 25; long z; };
LAID_OUT(struct tight, 13, 1, 5);
struct raised { char a; _Alignas(32) char z; };
LAID_OUT(struct raised, 64, 32, 32);
struct anonymous { char a; union { int b; struct { char c, z; }; }; };
LAID_OUT(struct anonymous, 8, 4, 5);
struct flexible { char a; long double z[]; };
LAID_OUT(struct flexible, 16, 16, 16);
struct hollow { struct {} a; int b[0]; char z; };
LAID_OUT(struct hollow, 4, 4, 0);

#pragma pack(push, 2)
struct limited { char a; long z; };
LAID_OUT(struct limited, 10, 2, 2);
struct __attribute__((packed)) both { int a : 8; char z; };
LAID_OUT(struct both, 2, 2, 1);
#pragma pack(pop)

typedef const struct forward completed_later;
struct forward { char a; int z; };
LAID_OUT(completed_later, 8, 4, 4);
