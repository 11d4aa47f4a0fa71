// Package repositories tests the Git side end to end: every form of repository,
// baselines, capture and accept.
//
// To run it all with the Git that install.sh provides, put bin/current-git/bin first on PATH.
package repositories
