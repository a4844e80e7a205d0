/** Real Redis processes and delayed links on loopback, traces of visits, and tables of results. */
@NullMarked
package dev.headgate.testbed;

import org.jspecify.annotations.NullMarked;
