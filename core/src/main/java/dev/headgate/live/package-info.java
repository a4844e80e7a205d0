/** Rules that change while the application runs: releases and the audit log. */
@NullMarked
package dev.headgate.live;

import org.jspecify.annotations.NullMarked;
