/**
 * How rows are grouped into partitions and ordered within files. Start at {@link PartitionSpec} and
 * {@link Transform}.
 */
@NullMarked
package dev.tarn.format.partition;

import org.jspecify.annotations.NullMarked;
