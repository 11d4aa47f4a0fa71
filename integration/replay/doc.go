// Package replay proves capture and accept on a real history. For each commit,
// a scripted worker makes that commit's changes with shell commands, and after
// 'git dst accept' the tree must be the commit's own.
//
// By default it replays a small generated history. To replay any local repository:
//
//	go test ./integration/replay -run Repository -v -timeout 0 -repo ~/src/project -commits 200
package replay
