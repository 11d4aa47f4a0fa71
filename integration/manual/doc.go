// Package manual tests README.md and the pages under docs: that the tutorial runs
// as it is printed, that links lead somewhere, and that the map has every package.
package manual
