/**
 * Turns an intended change into a table's next version. Start at {@link
 * dev.tarn.format.commit.Operation} and {@link dev.tarn.format.commit.Committer}; changes to a
 * table's files are a {@link dev.tarn.format.commit.FileChange}.
 */
@NullMarked
package dev.tarn.format.commit;

import org.jspecify.annotations.NullMarked;
