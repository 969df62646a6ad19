/** Tests of appends, overwrites and the streaming sink. */
@NullMarked
package dev.tarn.it.write;

import org.jspecify.annotations.NullMarked;
