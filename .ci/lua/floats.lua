-- Arithmetic, the maths library, and conversions to and from text.
print(0.1 + 0.2, 1 / 3, 1e15, 1e100, -0.0, 1 / 0, -1 / 0, 2 ^ 53, 2 ^ 63, 5e-324, 1.7976931348623157e308)
print(7 // 2.0, -7 // 2, 7 % -3, -7.5 % 2, math.fmod(-7, 2), math.fmod(7.5, -2), math.modf(-3.25))
print(math.maxinteger + 1 == math.mininteger, math.maxinteger < 2 ^ 63, math.tointeger(3.0), math.ult(1, -1))
print(math.floor(-2.5), math.ceil(-2.5), math.floor(1e18), 1 << 63, -1 >> 1, math.abs(math.mininteger))
for _, x in ipairs { 0.1, 2.5, 1e-7, 123456789.125, 1e22, 2 / 3 } do
  print(("%.17g %.3e %.0f %10.4f %g %a"):format(x, x, x, x, x, x), tonumber(("%.17g"):format(x)) == x)
end
print(("%.40f %.0f"):format(0.1, 2 ^ 100))
print(tonumber("0x1.8p3"), tonumber("2.2250738585072011e-308"), tonumber("1e999"), tonumber(".5"), tonumber("5."))
for _, x in ipairs { 0.25, 1, 10, 1e6 } do
  print(("%.12g "):rep(8):format(
    math.sin(x), math.cos(x), math.tan(x), math.exp(-x), math.log(x), math.log(x, 10), math.sqrt(x), x ^ 0.3))
end
print(("%.12g "):rep(4):format(math.asin(0.5), math.acos(-0.5), math.atan(1, -2), math.log(8, 2)))
math.randomseed(42)
print(math.random(1000000), math.random())
