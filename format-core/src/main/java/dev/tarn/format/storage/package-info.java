/** Reads and writes files, on local disks and through Hadoop. Start at {@link Storage}. */
@NullMarked
package dev.tarn.format.storage;

import org.jspecify.annotations.NullMarked;
