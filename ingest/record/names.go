package record

import (
	"slices"
	"strings"
)

// The usual paths of each part of a document, best first. Letter case and
// separators do not matter. docs/input.md lists them for users.
var (
	// A reply's own id comes before that of its post.
	idPaths = strings.Fields(`id guid uuid reply_id comment_id answer_id message_id question_id post_id article_id doc_id
		document_id entry_id item_id object_id uri`)
	// format1IDPaths gave the ids in indices of format 1.
	format1IDPaths = strings.Fields(`id guid uuid comment_id answer_id question_id post_id article_id doc_id document_id
		message_id entry_id item_id object_id uri`)
	// channelPaths name the chat within which messages are numbered.
	channelPaths = strings.Fields(`chat_id chat.id channel_id`)
	titlePaths   = strings.Fields(`title headline web_title subject spoiler_text`)
	// A full text wins over a summary.
	fullTextPaths = strings.Fields(`full_text maintext article_body article_text body_text content:encoded text body content
		selftext cooked comment_text story_text content_html content_text body_html body_markdown raw html
		fields.body_text fields.body record.text`)
	summaryPaths = strings.Fields(`message comment post article story description summary lead_paragraph abstract excerpt snippet`)
	textPaths    = slices.Concat(fullTextPaths, summaryPaths)
	urlPaths     = strings.Fields(`permalink url link web_url canonical_url article_url links uri guid id`)
	authorPaths  = strings.Fields(`author authors author_name dc:creator creator username by byline account.acct
		owner.display_name user.screen_name user.username user.name user`)
	sitePaths = strings.Fields(`site source_domain`)
	// sourcePaths name the site of a record that has no URL.
	sourcePaths    = strings.Fields(`domain source.name subreddit feed.title`)
	publishedPaths = strings.Fields(`published published_at published_date published_time date_published date_publish
		publish_date publication_date web_publication_date iso_date pub_date created_utc created_at creation_date
		record.created_at date_gmt created posted_at seendate dc:date datetime date timestamp time`)
	updatedPaths = strings.Fields(`updated updated_at edited edited_at last_edit_date date_modify date_modified
		modified_gmt modified modified_at last_modified last_updated`)
	// deletedPaths flag a deletion, and actionPaths may name one. The first also finds Debezium's __deleted.
	deletedPaths = strings.Fields(`deleted is_deleted deleted_at deleted_on deleted_date date_deleted deleted_time`)
	actionPaths  = strings.Fields(`status action event event_type op operation`)

	// wrapperNames hold the document where a record has no text of its own.
	wrapperNames = strings.Fields(`data payload _source article item entry post document doc record message value`)
)

// CountKnown counts the names that a decoder reads with no mapping. It is zero
// unless one of them is a title or a text, so it can find a table's header.
func CountKnown(names []string) int {
	count, hasText := 0, false
	for _, name := range names {
		folded := fold(name)
		same := func(path string) bool { return fold(path) == folded }
		if slices.ContainsFunc(slices.Concat(titlePaths, textPaths), same) {
			count, hasText = count+1, true
		} else if slices.ContainsFunc(slices.Concat(idPaths, urlPaths, authorPaths, publishedPaths), same) {
			count++
		}
	}
	if !hasText {
		return 0
	}
	return count
}
