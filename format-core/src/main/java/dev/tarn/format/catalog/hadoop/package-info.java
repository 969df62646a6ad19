/** The catalog that is only folders and files. Start at {@link HadoopCatalog}. */
@NullMarked
package dev.tarn.format.catalog.hadoop;

import org.jspecify.annotations.NullMarked;
