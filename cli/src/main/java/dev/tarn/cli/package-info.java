/** The {@code bin/tarn} command: SQL on an embedded Spark. Start at {@link dev.tarn.cli.Main}. */
@NullMarked
package dev.tarn.cli;

import org.jspecify.annotations.NullMarked;
