// Objects, closures, strings, regular expressions, numbers and exceptions, in ES5.
var seed = 1;
function random(limit) {
    seed = seed * 16807 % 2147483647;
    return seed % limit;
}

function tree(depth) {
    return depth ? {left: tree(depth - 1), right: tree(depth - 1)} : null;
}
function size(node) {
    return node ? 1 + size(node.left) + size(node.right) : 0;
}
print(size(tree(14)));

var composite = [], primes = 0;
for (var i = 2; i < 60000; i++) {
    if (!composite[i]) {
        primes++;
        for (var j = i * i; j < 60000; j += i)
            composite[j] = true;
    }
}
print(primes);

var words = [], counts = {};
for (i = 0; i < 5000; i++)
    words.push(random(40000).toString(36));
words.forEach(function (word) { counts[word[0]] = (counts[word[0]] || 0) + 1; });
print(words.sort().slice(2500, 2510), JSON.stringify(counts));
print(words.join(" ").replace(/\b(\d)([a-f]+)\b/g, "$2$1").match(/[a-f]{2}\d/g).length);

var hash = 0;
for (i = 0; i < 200000; i++)
    hash = (hash << 5) - hash + (i ^ hash >>> 7) | 0;
print(hash);

print(0.1 + 0.2, 1 / 3, 1e21, 5e-324, -0, 0 / 0, (1234.5678).toFixed(2), (0.00001234).toExponential(1), -7 % 3);
print(Math.sin(1).toFixed(12), Math.pow(2, 0.5).toFixed(12), parseFloat("1.7976931348623157e308"), parseInt("zz", 36));
print(new Date(Date.UTC(2000, 1, 29, 12)).toISOString(), encodeURIComponent("\u00e9\u20ac"), "\u00e9a".toUpperCase());
print(JSON.stringify(JSON.parse('{"a": [1, 2.5, null, "\\n"], "b": {}}'), null, 1));

var caught = 0;
for (i = 0; i < 3000; i++) {
    try {
        (i % 2 ? null : undefined).field;
    } catch (error) {
        caught += error instanceof TypeError;
    } finally {
        caught++;
    }
}
print(caught);
