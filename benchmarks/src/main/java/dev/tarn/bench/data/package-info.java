/**
 * The generated data, and the tables loaded from it. Start at {@link dev.tarn.bench.data.Shape}.
 */
@NullMarked
package dev.tarn.bench.data;

import org.jspecify.annotations.NullMarked;
