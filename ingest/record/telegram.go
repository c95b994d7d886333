package record

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"
)

// Telegram Desktop exports a chat, or all those of an account, as one JSON object.

func isTelegram(row *object) bool {
	return row.exact["text"].Exists() && (row.exact["date_unixtime"].Exists() || row.exact["export_chat_id"].Exists() ||
		row.exact["type"].Str == "message" && row.exact["from"].Exists() && row.exact["date"].Exists())
}

func fromTelegram(message *object) content {
	message.set("text", telegramText(message.exact["text"]))
	message.set("author", message.exact["from"].Str)
	// "date" and "edited" are in the local time of whoever exported them.
	message.set("published", scalar(message.exact["date_unixtime"]))
	message.set("updated", scalar(message.exact["edited_unixtime"]))
	// Each chat numbers its messages from one.
	if chat := scalar(message.exact["export_chat_id"]); chat != "" {
		message.set("id", chat+"/"+scalar(message.exact["id"]))
	}
	return content{row: message}
}

// telegramText joins the pieces into which a link or bold type cuts a sentence.
func telegramText(pieces gjson.Result) string {
	var text strings.Builder
	for _, piece := range pieces.Array() {
		if piece.IsObject() {
			piece = piece.Get("text")
		}
		text.WriteString(piece.Str)
	}
	return text.String()
}

// telegramItems lists an export's messages that have text, each with its chat's id and name added.
func telegramItems(export *object) (items []Item, isExport bool) {
	addChat := func(id, name, messages gjson.Result) {
		chat := `{"export_chat_id":` + cmp.Or(id.Raw, "null") + `,"export_chat_name":` + cmp.Or(name.Raw, "null") + ","
		messages.ForEach(func(_, message gjson.Result) bool {
			if message.IsObject() && strings.TrimSpace(telegramText(message.Get("text"))) != "" {
				items = append(items, Item{chat + message.Raw[1:], message.Index})
			}
			return true
		})
	}
	messages := export.exact["messages"]
	if isTelegramChat(export.exact["type"].Str) && messages.IsArray() {
		addChat(export.exact["id"], export.exact["name"], messages)
		return items, true
	}
	for _, name := range export.names {
		if name != "chats" && name != "left_chats" {
			continue
		}
		export.exact[name].Get("list").ForEach(func(_, chat gjson.Result) bool {
			if messages := chat.Get("messages"); messages.IsArray() {
				isExport = true
				addChat(chat.Get("id"), chat.Get("name"), messages)
			}
			return true
		})
	}
	return items, isExport
}

// isTelegramChat knows types such as public_channel, private_supergroup and personal_chat.
func isTelegramChat(kind string) bool {
	_, last, _ := strings.Cut(kind, "_")
	return last == "channel" || last == "group" || last == "supergroup" || last == "chat" || kind == "saved_messages"
}
