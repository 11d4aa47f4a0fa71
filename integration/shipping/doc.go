// Package shipping tests each way of installing the program, and that it opens what earlier versions wrote.
package shipping
