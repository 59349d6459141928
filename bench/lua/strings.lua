-- Formatting, concatenation, interning and pattern matching.
local words, seed = {}, 1
for i = 1, 100000 do
  seed = (seed * 1103515245 + 12345) % 2147483648
  words[i] = string.format("%s%d:%.2f", string.rep(string.char(97 + seed % 26), seed % 5 + 1), seed % 1000, i / 7)
end
local text = table.concat(words, " ")

local counts, distinct, total = {}, 0, 0
for name, number in text:gmatch("(%a+%d+):([%d.]+)") do
  if not counts[name] then distinct = distinct + 1 end
  counts[name] = (counts[name] or 0) + 1
  total = total + tonumber(number)
end
print(#text, distinct, string.format("%.2f", total))

local swapped, replaced = text:gsub("(%a+)(%d+)", "%2%1")
print(replaced, #swapped:upper():reverse(), swapped:find("999zzz", 1, true))
