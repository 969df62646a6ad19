/**
 * Several changes to several tables that commit together or not at all. Start at {@link
 * Transaction}.
 */
@NullMarked
package dev.tarn.format.transaction;

import org.jspecify.annotations.NullMarked;
