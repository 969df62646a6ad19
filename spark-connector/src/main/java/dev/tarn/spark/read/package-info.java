/** The executors' side of a scan. Start at {@link BatchReaderFactory}. */
@NullMarked
package dev.tarn.spark.read;

import org.jspecify.annotations.NullMarked;
