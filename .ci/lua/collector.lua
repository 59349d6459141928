-- Both modes of the garbage collector, weak tables and finalizers.
for _, mode in ipairs { "incremental", "generational" } do
  collectgarbage(mode)
  local kept, finalized = {}, 0
  local weak = setmetatable({}, { __mode = "v" })
  local watcher = { __gc = function() finalized = finalized + 1 end }
  local function litter()
    for i = 1, 20000 do
      local object = setmetatable({ ("x"):rep(i % 500) .. i }, watcher)
      weak[i] = object
      if i % 100 == 0 then kept[#kept + 1] = object end
    end
  end
  litter()
  collectgarbage()
  collectgarbage()
  local alive = 0
  for _ in pairs(weak) do alive = alive + 1 end
  print(mode, alive, finalized, #kept[#kept][1])

  local before = collectgarbage("count")
  local large = {}
  for i = 1, 200000 do large[i] = i end
  local grown = collectgarbage("count") - before
  large = nil
  collectgarbage()
  print(grown > 3000, collectgarbage("count") - before < 100)
end
setmetatable({}, { __gc = function() print("finalized at exit") end })
