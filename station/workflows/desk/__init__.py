"""Work with the cards themselves: dealing boards, recording and checking them, and teaching a deck.

Each is a `job.Job`: something that is shown cards and told things, and answers with a `view.View`. The
console and the terminal only draw views and pass on what is typed, so the two cannot differ. The
`desk.Desk` gives each job's device a thread of its own.

    runs                       a dealing run as it is stored, from which it resumes
    dealing                    what the two ways of dealing share
    guide, guided, machine     dealing by hand (the pure rules, then the job), and by machine
    scans                      recording and checking one scan, and the report of it
    collecting, pictures       from cards, typing and pictures to a scan
    scanning                   going through a box, which `recording` and `checking` do
    files                      the same from files that are given all at once
    teaching                   learning a deck
    equipment, operating       opening devices, and the person at the machine
"""
