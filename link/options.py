"""What can be asked of a link. `flags` fills this in from GNU ld's command line."""


class LinkOptions:
    def __init__(self) -> None:
        self.entry = "_start"  # -e: a symbol, or an address
        self.keep: list[str] = []  # -u: symbols to pull out of archives and keep
        self.gc_sections = True  # when off, only libc's unreached sections are dropped
        self.strip_debug = False  # -S
        self.strip_all = False  # -s
        self.relocatable = False  # -r: make one object of many
        self.flat_binary = False  # --oformat binary
        self.single_segment = False  # -N: all of the program is writable and executable
        self.executable_stack: bool | None = None  # -z [no]execstack; None leaves it to the objects
        self.eh_frame_header = False  # --eh-frame-hdr
        self.allow_duplicates = False  # --allow-multiple-definition: the first wins
        self.base_address = 0x400000  # -Ttext-segment
        self.section_addresses: dict[str, int] = {}  # -Ttext, -Tdata, -Tbss, --section-start
        self.wrap: list[str] = []  # --wrap
        self.defined_symbols: dict[str, tuple[str, int]] = {}  # --defsym: name -> (other symbol or "", number to add)
