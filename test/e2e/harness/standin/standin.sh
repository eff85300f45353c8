# What a pod does in the sandbox, done by a real container. docs/sandbox.md describes the annotations.
# $1 has a file for each annotation, which the kubelet keeps current. $2 is the file that says it is ready. $3 is "serves" or "ends".
steering=$1 ready=$2 life=$3

end() {
	echo "[sandbox] exit code $1"
	exit "$1"
}

# passed ANNOTATION SINCE succeeds once the annotation's duration has gone by.
passed() {
	text=$(cat "$steering/$1")
	count=${text%%[!0-9]*}
	case ${text#"$count"} in
	'' | ms) seconds=$((${count:-0} / 1000)) ;;
	s) seconds=$count ;;
	m) seconds=$((count * 60)) ;;
	h) seconds=$((count * 3600)) ;;
	*)
		echo "$1 is $text, not a whole number of one unit, such as 5s"
		end 2
		;;
	esac
	# The clock counts whole seconds, so it may show one more than has gone by.
	[ "$seconds" -eq 0 ] || [ $(($(date +%s) - $2)) -gt "$seconds" ]
}

fails() { [ "$(cat "$steering/fail")" = true ]; }

# A container's first process ignores each signal that it does not trap.
trap 'end 137' TERM
rm -f "$ready"
echo "[sandbox] a script stands in for this container"
[ ! -s "$steering/log" ] || printf '%s\n' "$(cat "$steering/log")"

began=$(date +%s)
until passed start-after "$began"; do sleep 0.2; done

began=$(date +%s)
until { [ "$life" = ends ] || fails; } && passed run-for "$began"; do
	: >"$ready"
	sleep 0.2
done
! fails || end 1
end 0
