/** Rules that change while the application runs: releases, their store, and the watch on headgate.yaml. */
@NullMarked
package dev.headgate.live;

import org.jspecify.annotations.NullMarked;
