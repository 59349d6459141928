/* Copying memory in the pieces in which it was stored, so that integers need not be taken apart into bytes. */
#include "eir/machine.h"

/* How many bytes to move at once from this address. */
static inline unsigned piece_at(const void *address, unsigned left)
{
    unsigned word = __eir_peek(address) & LIMB;
    return word == 8 * 256 && left >= 8 ? 8 : word == 4 * 256 && left >= 4 ? 4 : 1;
}

/* Between structs, plain bytes that land on an integer are most likely one too. */
static inline void copy(char *to, const char *from, size_t length, bool is_struct)
{
    for (unsigned piece; length & LIMB; to += piece, from += piece, length -= piece) {
        piece = piece_at(from, length & LIMB);
        if (piece == 1 && is_struct)
            piece = piece_at(to, length & LIMB);
        if (piece == 1)
            *(unsigned char *)to = *(const unsigned char *)from;
        else if (piece == 4)
            *(int *)to = *(const int *)from;
        else
            *(long *)to = *(const long *)from;
    }
}

void __eir_copy(char *to, const char *from, size_t length)
{
    copy(to, from, length, true);
}

void __eir_zero(char *to, size_t length)
{
    for (unsigned piece; length & LIMB; to += piece, length -= piece) {
        piece = piece_at(to, length & LIMB);
        if (piece == 1)
            *to = 0;
        else if (piece == 4)
            *(int *)to = 0;
        else
            *(long *)to = 0;
    }
}

void *memcpy(void *to, const void *from, size_t length)
{
    copy(to, from, length, false);
    return to;
}
