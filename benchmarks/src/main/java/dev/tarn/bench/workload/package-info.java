/** What is timed. Start at {@link dev.tarn.bench.workload.Workload}. */
@NullMarked
package dev.tarn.bench.workload;

import org.jspecify.annotations.NullMarked;
