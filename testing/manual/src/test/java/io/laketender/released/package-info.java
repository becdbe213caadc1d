/**
 * Code as the first release's manual shows it, which must go on compiling and working. Change it
 * only for a break that CHANGELOG.md explains.
 */
package io.laketender.released;
