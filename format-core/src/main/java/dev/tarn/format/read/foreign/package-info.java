/** Other engines' files: their columns, and the rows of Avro and ORC. Start at {@link Binding}. */
@NullMarked
package dev.tarn.format.read.foreign;

import org.jspecify.annotations.NullMarked;
