/* Linux maps a small shared library, the vDSO, into every process. It reads the clocks with no system call. */
#include "internal/syscall.h"
#include <elf.h>
#include <errno.h>
#include <string.h>
#include <sys/auxv.h>

void *__vdso_function(const char *name)
{
    int saved_errno = errno;
    const Elf64_Ehdr *header = (void *)getauxval(AT_SYSINFO_EHDR);
    errno = saved_errno;
    if (!header)
        return NULL;
    const Elf64_Phdr *segments = (void *)((char *)header + header->e_phoff);
    const Elf64_Dyn *entry = NULL;
    char *base = NULL; /* where its address 0 is */
    for (int i = 0; i < header->e_phnum; i++) {
        if (segments[i].p_type == PT_LOAD)
            base = (char *)header + segments[i].p_offset - segments[i].p_vaddr;
        else if (segments[i].p_type == PT_DYNAMIC)
            entry = (void *)((char *)header + segments[i].p_offset);
    }
    void *tables[DT_SYMTAB + 1] = {NULL};
    for (; entry && entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag <= DT_SYMTAB)
            tables[entry->d_tag] = base + entry->d_un.d_ptr;
    const Elf64_Sym *symbols = tables[DT_SYMTAB];
    const Elf64_Word *hash = tables[DT_HASH]; /* its second word counts the symbols */
    for (size_t i = 0; hash && i < hash[1]; i++)
        if (strcmp((char *)tables[DT_STRTAB] + symbols[i].st_name, name) == 0)
            return base + symbols[i].st_value;
    return NULL;
}
