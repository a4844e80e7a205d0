/** The admin API and the dashboard. */
@NullMarked
package dev.headgate.admin;

import org.jspecify.annotations.NullMarked;
