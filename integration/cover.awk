# Reads a list of packages and then a coverage profile. Prints each package's share
# of statements reached, and fails if one of them or the total is under its goal.
BEGIN { packageGoal = 70; totalGoal = 85 }

NR == FNR { packages[++count] = $0; next }

# A block is "git-dst/PACKAGE/FILE:RANGE STATEMENTS HITS".
FNR > 1 {
	name = $1
	sub(/^git-dst\//, "", name)
	sub(/\/[^\/]*$/, "", name)
	statements[name] += $2
	statements["total"] += $2
	if ($3 > 0) {
		reached[name] += $2
		reached["total"] += $2
	}
}

function row(name, goal,    percent) {
	percent = statements[name] ? 100 * reached[name] / statements[name] : 0
	printf "%-44s %5.1f%% %6d of %5d%s\n", name, percent, reached[name], statements[name], percent < goal ? "  UNDER " goal "%" : ""
	failed = failed || percent < goal
}

END {
	for (i = 1; i <= count; i++) row(packages[i], packageGoal)
	row("total", totalGoal)
	exit failed
}
