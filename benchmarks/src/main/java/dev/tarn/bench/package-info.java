/**
 * Times Tarn beside its peers, each in a JVM of its own. Start at {@link dev.tarn.bench.Benchmark}.
 */
@NullMarked
package dev.tarn.bench;

import org.jspecify.annotations.NullMarked;
