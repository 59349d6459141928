-- Writing, reading, seeking, renaming and removing files.
local name = os.tmpname()
local file = assert(io.open(name, "w"))
file:write("first line\n", 42, " ", 1.5, " 0x1F\n", ("x"):rep(100000), "\nlast")
print(file:seek("cur"), file:close(), io.type(file))

file = assert(io.open(name, "r+"))
print(file:read("l", "n", "n", "n"))
print(file:read(1) == "\n", #file:read("L"), file:read("a"), file:read(0), file:read("l"))
print(file:seek("set", 6), file:write("LINE") and file:seek("set"), file:read("l"), file:seek("end"))
file:close()

file = assert(io.open(name, "a"))
file:setvbuf("no")
file:write(" and more\n"):close()
for line in io.lines(name) do print(#line, line:sub(1, 20)) end
print(io.open(name):write("read-only"))

print(os.rename(name, name .. ".new"), select(3, io.open(name)))
print(os.remove(name .. ".new"), select(3, os.remove(name .. ".new")))
print(io.open("no-such-file"))

file = io.tmpfile()
file:write("\0binary\255"):seek("set")
print(file:read("a"):byte(1, -1))
