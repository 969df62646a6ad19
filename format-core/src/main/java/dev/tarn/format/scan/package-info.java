/**
 * Decides which files a query has to read, and reads them. Start at {@link
 * dev.tarn.format.scan.TableScan}.
 */
@NullMarked
package dev.tarn.format.scan;

import org.jspecify.annotations.NullMarked;
