# frozen_string_literal: true

# Fills a new Redmine with a project, 100 issues and a wiki page.
srand 1
ActionMailer::Base.perform_deliveries = false
Setting.login_required = "0"
Setting.rest_api_enabled = "1"
Setting.notified_events = []
author = User.current = User.find_by(login: "admin")
project = Project.create!(name: "Shop", identifier: "shop", is_public: true, trackers: Tracker.all,
                          enabled_module_names: %w[issue_tracking wiki])
words = %w[order cart payment refund ship invoice stock search login cache queue worker]
text = lambda do |sections|
  Array.new(sections) { "h3. #{words.sample}\n\n#{Array.new(40) { words.sample }.join(" ")}" }.join("\n\n")
end
Issue.transaction do
  100.times do
    Issue.create!(project: project, tracker: Tracker.first, author: author, subject: words.sample(5).join(" "),
                  description: text.call(2))
  end
end
page = WikiPage.new(wiki: project.reload.wiki, title: "Wiki")
page.save_with_content(WikiContent.new(text: text.call(20), author: author))
