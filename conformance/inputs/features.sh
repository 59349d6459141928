# A tour of the POSIX shell: expansion, arithmetic, jobs, signals, redirection and the built-in commands.
path=/usr/local/lib/libexample.so.1
echo "${path##*/} ${path%%.*} ${#path} ${unset_name:-default} $(echo "nested $(echo twice)")"
echo $((1 << 40)) $((-7 / 2)) $((0x1f & 013)) $((3 > 2 ? 10 % 4 : 0))
printf '%5s|%-5d|%#x|%08.3f|%c|%b\n' ab 12 255 3.14159 xyz 'a\tb'

fibonacci() {
    if [ "$1" -lt 2 ]; then echo "$1"; else echo $(($(fibonacci $(($1 - 1))) + $(fibonacci $(($1 - 2))))); fi
}
fibonacci 8

i=0 sum=0
while [ $i -lt 20000 ]; do
    case $i in *[05]) sum=$((sum + i)) ;; 1?[!3]*) sum=$((sum - 1)) ;; esac
    i=$((i + 1))
done
echo $sum

echo src/[a-e]*.h
IFS=: read -r first rest <<END
one:two:$sum
END
echo "$first, $rest"
set -- -a -b value operand
while getopts ab: option; do echo "$option $OPTARG"; done

trap 'echo caught' USR1
kill -USR1 $$
(exit 3) &
wait $!
echo "status $?"
{ echo out; echo error >&2; } 2>&1 | sort
(eval 'if then') 2>/dev/null || echo "syntax error $?"
(umask 027; umask -S; ulimit -n 50; ulimit -n; cd /usr/bin/.. && pwd)
kill -l 15
