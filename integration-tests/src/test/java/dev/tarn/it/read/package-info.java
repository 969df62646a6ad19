/** Tests of reading data files through Spark. */
@NullMarked
package dev.tarn.it.read;

import org.jspecify.annotations.NullMarked;
