-- Formatting, patterns, packing, UTF-8 and collation.
print(("%5d|%-5d|%05d|%+d|%x|%#X|%#o|%c|%%"):format(42, 42, -42, 42, -1, 255, 8, 65))
print(("%10s|%-10s|%.2s|%q"):format("right", "left", "cut", 'a "b"\n\0c'))
print(("%d %d"):format(math.mininteger, math.maxinteger), tonumber("zz", 36), tonumber(" 0x10 "), tonumber("1e"))
print(("hello, wide world"):find("w(%a+)%s"))
print(("f(a(b)c)d"):match("%b()"), ("THE (quick) fox"):find("%f[%l]%l+"))
print(("one two three"):gsub("(%w+) (%w+)", "%2 %1"))
for class in ("acdglpsuwx"):gmatch(".") do
  local count = 0
  for byte = 0, 255 do count = count + (string.char(byte):match("%" .. class) and 1 or 0) end
  io.write(class, "=", count, " ")
end
print()
local packed = string.pack("<i2>I4z s1 d f", -2, 0xdeadbeef, "zero", "counted", math.pi, 0.5)
print(#packed, string.unpack("<i2>I4z s1 d f", packed))
print(utf8.char(0x48, 0xe9, 0x65e5, 0x1f600), utf8.len("日本語"), utf8.codepoint("日本語", 1, -1))
local words = { "pear", "Apple", "fig", "a\0b", "a\0a", "" }
table.sort(words)
print(("%q"):format(table.concat(words, ",")), #("ab"):rep(100000, ","):upper():reverse())
print(os.date("!%Y-%m-%d %H:%M:%S %a %b %j", 1700000000), os.date("!%c", 0))
