/** The engines, their warehouses, and the stopwatch. Start at {@link dev.tarn.bench.run.Meter}. */
@NullMarked
package dev.tarn.bench.run;

import org.jspecify.annotations.NullMarked;
