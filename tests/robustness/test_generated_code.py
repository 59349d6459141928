"""Programs written by programs are long and flat, and must build like any other."""

import random

import pytest

import tcc_py

each_level = pytest.mark.parametrize("level", ["-O0", "-O2"])


@each_level
def test_5000_else_ifs(libc, level):
    chain = "else ".join(f"if (x == {7 * i}) return {i};\n" for i in range(5000))
    choose = tcc_py.load(c=f"int choose(int x) {{ {chain} return -1; }}", flags=level).choose
    assert [choose(x) for x in (0, 7 * 2500, 7 * 4999, 8)] == [0, 2500, 4999, -1]


@each_level
def test_a_sum_of_20000_terms(libc, level):
    terms = " + ".join(f"a[{i}]" for i in range(20_000))
    total = tcc_py.load(c=f"int total(int *a) {{ return {terms}; }}", flags=level).total
    assert total(list(range(20_000))) == sum(range(20_000))


def test_a_10_megabyte_initializer(libc):
    data = random.Random(1).randbytes(2_000_000)
    source = f"unsigned char data[] = {{0x{data.hex(',').replace(',', ',0x')}}};\nvoid *where(void) {{ return data; }}"
    library = tcc_py.load(c=source, flags="-O2")
    assert library.read(library.where(), len(data)) == data


EMBEDDINGS = {
    "bytes": "unsigned char data[] = {\nBYTES\n};",
    "among other values": "signed char data[] = {[3] = 1, 2 +\nBYTES\n* 0, 7, [9] = 0};",
    "wider elements": "short data[] = {\nBYTES\n};",
    "truth values": "_Bool data[] = {\nBYTES\n};",
    "rows": "char data[][700] = {\nBYTES\n};",
    "structs": "struct { char tag[5]; int size; union { char text[3]; long n; }; } data[] = {\nBYTES\n};",
    "too many": "struct { char text[100]; } data = {\nBYTES\n};",
    "a macro's argument": "char data[] = { SAME(\nBYTES\n) };",
}


@pytest.mark.parametrize("storage", ["static", "auto"])
@pytest.mark.parametrize("declaration", EMBEDDINGS.values(), ids=EMBEDDINGS)
def test_a_large_embed_means_its_numbers(libc, tmp_path, declaration, storage):
    data = random.Random(2).randbytes(5000)
    (tmp_path / "data.bin").write_bytes(data)
    flags = ["-w", f"-I{tmp_path}"]
    head = "#define SAME(...) __VA_ARGS__\n"

    def contents(numbers):
        body = f"{storage} {declaration.replace('BYTES', numbers)} __builtin_memcpy(out, &data, sizeof data);"
        library = tcc_py.load(c=f"{head}int copy(char *out) {{ {body} return sizeof data; }}", flags=flags)
        out = bytearray(20_000)
        return out[: library.copy(out)]

    assert contents("#embed <data.bin>") == contents(",".join(map(str, data)))


def test_a_large_embed_outside_an_initializer_is_refused(tmp_path):
    (tmp_path / "data.bin").write_bytes(bytes(5000))
    with pytest.raises(tcc_py.BuildError, match="so large an #embed"):
        tcc_py.load(c="int f(void) { return (\n#embed <data.bin>\n); }", flags=[f"-I{tmp_path}"])


@each_level
def test_a_large_table_of_strings(libc, level):
    rows = ",".join(f'"word {i}" + {i % 3}' for i in range(3000))
    library = tcc_py.load(
        c=f"""const char *table[] = {{{rows}, "shared", "twice", "twice"}};
        const void *word(int i) {{ return table[i]; }}
        int same(void) {{ return table[3000] == (char *)"shared" && table[3001] == table[3002]; }}""",
        flags=[level, "-g"],
    )
    words = [f"word {i}\0"[i % 3 :].encode() for i in range(3000)]
    assert [library.read(library.word(i), len(word)) for i, word in enumerate(words)] == words
    assert library.same()
