/** The commit store on Amazon DynamoDB, for Lance tables at {@code s3+ddb://}. */
@NullMarked
package io.laketender.commit.dynamodb;

import org.jspecify.annotations.NullMarked;
